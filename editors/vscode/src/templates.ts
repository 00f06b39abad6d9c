// Gives the server the templates whose names don't say what they are, such as values.yaml.
import * as vscode from 'vscode';
import { serves, type Server } from './server.ts';

export class Templates {
  private readonly server: Server;

  constructor(extension: vscode.ExtensionContext, server: Server) {
    this.server = server;
    extension.subscriptions.push(
      vscode.window.onDidChangeActiveTextEditor(() => this.adoptActive()),
      server.started.event(() => Promise.all(vscode.workspace.textDocuments.map((document) => this.adopt(document)))),
    );
  }

  async adoptActive(): Promise<void> {
    const document = vscode.window.activeTextEditor?.document;
    if (document) await this.adopt(document);
  }

  private async adopt(document: vscode.TextDocument): Promise<void> {
    if (serves(document) || document.uri.scheme !== 'file' || !vscode.workspace.getWorkspaceFolder(document.uri)) return;
    try {
      if (await this.server.execute<boolean>('isTemplate', { uri: document.uri.toString() })) this.server.adopt(document);
    } catch (error) {
      this.server.log.debug(String(error));
    }
  }
}
