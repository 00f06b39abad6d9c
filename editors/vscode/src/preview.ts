// Read-only documents beside the source that follow each edit.
import * as vscode from 'vscode';
import { selectionOf, servedEditor, type Argument, type Server } from './server.ts';

/** The answer to hcl-ls.preview, hcl-ls.plan and hcl-ls.explain. */
export interface Rendered {
  title: string;
  language: string;
  text: string;
  anchor: string;
}

type Kind = 'preview' | 'plan';

const scheme = 'hcl-ls';

/** VS Code's names for the languages that the server names otherwise. */
const languageIds: Partial<Record<string, string>> = { sh: 'shellscript' };

/** A document's URI holds its whole request, so that it outlives a restart and a reload. */
export class Previews implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly server: Server;

  constructor(extension: vscode.ExtensionContext, server: Server) {
    this.server = server;
    const refresh = (): void => {
      for (const { document } of vscode.window.visibleTextEditors) {
        if (document.uri.scheme === scheme) this.changed.fire(document.uri);
      }
    };
    extension.subscriptions.push(
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      server.changed.event(refresh),
      vscode.window.onDidChangeVisibleTextEditors(refresh),
    );
  }

  async provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    const rendered = await this.server.execute<Rendered | null>(uri.authority, JSON.parse(uri.query) as Argument, token);
    return rendered?.text ?? 'There is nothing to show: the source is gone, or has a syntax error.\n';
  }

  async open(kind: Kind): Promise<void> {
    const argument = selectionOf(servedEditor());
    const rendered = await this.server.execute<Rendered | null>(kind, argument);
    if (!rendered) throw new Error('Put the cursor in an argument, or in a template that templatefile renders.');
    const document = await vscode.workspace.openTextDocument(vscode.Uri.from({
      scheme,
      authority: kind,
      path: `/${kind === 'preview' ? 'Preview of ' : ''}${rendered.title}`,
      query: JSON.stringify({ uri: argument.uri, anchor: rendered.anchor }),
    }));
    const language = languageIds[rendered.language] ?? rendered.language;
    const known = (await vscode.languages.getLanguages()).includes(language);
    await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, known ? language : 'plaintext'), {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
    });
  }
}
