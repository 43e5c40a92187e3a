const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

let client;

exports.activate = () => {
  const settings = vscode.workspace.getConfiguration("gamerule");
  client = new LanguageClient(
    "gamerule",
    { command: settings.get("path"), args: ["lsp"] },
    {
      documentSelector: [{ scheme: "file", language: "ron" }],
      initializationOptions: { with: settings.get("with") },
    },
  );
  return client.start();
};

exports.deactivate = () => client?.stop();
