// Starts `morphdsl lsp` in a trusted folder, and starts it again when its settings change.
const fs = require("fs");
const path = require("path");
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

// Windows looks for a bare name in the open folder first, so only the PATH is searched here.
function findProgram(name) {
  if (path.basename(name) !== name) return name;
  const needsSuffix = process.platform === "win32" && !path.extname(name);
  const file = needsSuffix ? `${name}.exe` : name;
  return (process.env.PATH || "")
    .split(path.delimiter)
    .filter((folder) => path.isAbsolute(folder))
    .map((folder) => path.join(folder, file))
    .find((program) => fs.existsSync(program) && fs.statSync(program).isFile());
}

function showFailure(name) {
  vscode.window.showErrorMessage(
    `"${name} lsp" did not start. Install morphdsl with its lsp extra, ` +
      "and put the command's full path in the setting morphdsl.path.",
  );
}

async function start(watcher) {
  if (!vscode.workspace.isTrusted) return;
  const settings = vscode.workspace.getConfiguration("morphdsl");
  const name = settings.get("path") || "morphdsl";
  const command = findProgram(name);
  if (!command) {
    showFailure(name);
    return;
  }
  const args = ["lsp"];
  if (settings.get("vocab")) args.push("--vocab", settings.get("vocab"));
  if (settings.get("keyPattern")) args.push("--key-pattern", settings.get("keyPattern"));
  client = new LanguageClient(
    "morphdsl",
    { command, args },
    { documentSelector: [{ language: "morph" }], synchronize: { fileEvents: watcher } },
  );
  try {
    await client.start();
  } catch {
    showFailure(name);
  }
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

function activate(context) {
  // Rule files read other rule files and word lists from the disk.
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{morph,txt}");
  let started = start(watcher);
  function restart() {
    started = started.then(deactivate).then(() => start(watcher));
  }
  context.subscriptions.push(
    watcher,
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("morphdsl")) restart();
    }),
  );
  return started;
}

module.exports = { activate, deactivate };
