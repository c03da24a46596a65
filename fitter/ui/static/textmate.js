// As much of TextMate as the grammar of the VS Code extension needs, so that colours have one home.

export class Grammar {
  constructor(definition) {
    this.repository = definition.repository;
    this.top = definition;
    this.expressions = new Map();
  }

  /** The scopes in a line, as {from, to, name}. `open` holds the `begin` rules that have not ended. */
  scopesOf(line, open, top = this.top) {
    const text = `${line}\n`;
    const scopes = [];
    const add = (from, to, name) => {
      to = Math.min(to, line.length);
      if (name && from < to) scopes.push({ from, to, name });
    };
    let position = 0;
    let anchor = -1; // `\G` matches here, just after a `begin`.
    for (let steps = 0; position < text.length && steps < 4 * text.length; steps++) {
      const inside = open.at(-1);
      const next = this.nextMatch(text, position, position === anchor, inside, top);
      add(position, next ? next.found.index : text.length, inside?.contentName ?? inside?.name);
      if (!next) break;
      const { rule, part, found } = next;
      const [from, to] = found.indices[0];
      add(from, to, rule.name);
      for (const [group, capture] of Object.entries(rule[`${part}Captures`] ?? rule.captures ?? {})) {
        if (!found[group]) continue;
        const [start, end] = found.indices[group];
        add(start, end, capture.name);
        const inner = capture.patterns ? this.scopesOf(found[group], [], capture) : [];
        for (const scope of inner) add(start + scope.from, start + scope.to, scope.name);
      }
      if (part === "begin") {
        open.push(rule);
        anchor = to;
      }
      if (part === "end") open.pop();
      position = part === "match" ? Math.max(to, position + 1) : to;
    }
    return scopes;
  }

  /** The earliest match. Of several at one place, the end of the open rule wins, and then the first. */
  nextMatch(text, position, isAnchored, inside, top) {
    const candidates = inside ? [{ rule: inside, part: "end" }] : [];
    for (const rule of this.rulesIn(inside ?? top)) {
      candidates.push({ rule, part: rule.begin ? "begin" : "match" });
    }
    let best = null;
    for (const { rule, part } of candidates) {
      const needsAnchor = rule[part].startsWith("\\G");
      if (needsAnchor && !isAnchored) continue;
      const expression = this.compiled(rule[part]);
      expression.lastIndex = position;
      const found = expression.exec(text);
      if (found && (!best || found.index < best.found.index)) best = { rule, part, found };
    }
    return best;
  }

  *rulesIn(owner) {
    for (const listed of owner.patterns ?? []) {
      const rule = listed.include ? this.repository[listed.include.slice(1)] : listed;
      if (rule.match || rule.begin) yield rule;
      else yield* this.rulesIn(rule);
    }
  }

  compiled(source) {
    if (!this.expressions.has(source)) {
      const flags = source.startsWith("\\G") ? "dmuy" : "dgmu";
      // In TextMate, `^` does not match after the line end that closes the text.
      const translated = source.replace(/^\\G/, "").replace(/(?<![[\\])\^/g, "(?<![^])");
      this.expressions.set(source, new RegExp(translated, flags));
    }
    return this.expressions.get(source);
  }
}
