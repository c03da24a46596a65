// Starts `morphdsl lsp`, and starts it again when its settings change.
const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

async function start(watcher) {
  const settings = vscode.workspace.getConfiguration("morphdsl");
  const command = settings.get("path") || "morphdsl";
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
    vscode.window.showErrorMessage(
      `"${command} lsp" did not start. Install morphdsl with its lsp extra, ` +
        "and put the command's full path in the setting morphdsl.path.",
    );
  }
}

async function deactivate() {
  if (client?.isRunning()) await client.stop();
}

function activate(context) {
  // Rule files read other rule files and word lists from the disk.
  const watcher = vscode.workspace.createFileSystemWatcher("**/*.{morph,txt}");
  let started = start(watcher);
  const listener = vscode.workspace.onDidChangeConfiguration((change) => {
    if (change.affectsConfiguration("morphdsl")) {
      started = started.then(deactivate).then(() => start(watcher));
    }
  });
  context.subscriptions.push(watcher, listener);
  return started;
}

module.exports = { activate, deactivate };
