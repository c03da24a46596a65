// Activates the extension in a stand-in for VS Code, and prints the commands that it would start.
const Module = require("module");

const [extension, platform] = process.argv.slice(2);
const commands = [];
const errors = [];
let grantTrust;

const vscode = {
  window: { showErrorMessage: (message) => errors.push(message) },
  workspace: {
    isTrusted: false,
    getConfiguration: () => new Map(),
    createFileSystemWatcher: () => ({}),
    onDidChangeConfiguration: () => ({}),
    onDidGrantWorkspaceTrust: (listener) => (grantTrust = listener),
  },
};

class LanguageClient {
  constructor(name, server) {
    this.command = server.command;
  }
  async start() {
    commands.push(this.command);
  }
}

const fakes = { vscode, "vscode-languageclient/node": { LanguageClient } };
const load = Module._load;
Module._load = (name, ...rest) => fakes[name] ?? load(name, ...rest);
Object.defineProperty(process, "platform", { value: platform });

async function main() {
  await require(extension).activate({ subscriptions: [] });
  const untrusted = commands.splice(0);
  vscode.workspace.isTrusted = true;
  grantTrust();
  await new Promise(setImmediate);
  console.log(JSON.stringify({ untrusted, trusted: commands, errors }));
}

main();
