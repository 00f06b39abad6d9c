// Read-only documents beside the source that follow each edit.
import * as vscode from 'vscode';
import { linkOf, symbolOf, type PlanLink, type PlanSection } from './plan.ts';
import { plain, selectionOf, servedEditor, type Argument, type Server } from './server.ts';

/** The answer to hcl-ls.preview, hcl-ls.plan, hcl-ls.diff and hcl-ls.explain. */
export interface Rendered {
  title: string;
  language: string;
  text: string;
  anchor: string;
  /** Names the instance of a preview. */
  caption?: string;
  /** What is wrong with the source. If `paused` is set, that leaves nothing to render. */
  fault?: string;
  paused?: boolean;
  outline?: PlanSection[];
  links?: PlanLink[];
}

type Kind = 'preview' | 'plan' | 'diff';

const scheme = 'hcl-ls';

/** VS Code's names for the languages that the server names otherwise. As JSON, each hole would be reported as an error. */
const languageIds: Partial<Record<string, string>> = { sh: 'shellscript', json: 'hcl-ls-json' };

/** Matches what the server puts in place of a hole that fails. */
const badHole = /\$\{(?:syntax )?error(?:: [^}\n]*)?\}/g;

const gone: Rendered = { title: '', language: 'text', anchor: '', text: 'There is nothing to show.\n', fault: 'The source is gone, or has a syntax error.', paused: true };

/** A document's URI holds its whole request, so that it outlives a restart and a reload. */
export class Previews implements vscode.TextDocumentContentProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  readonly onDidChange = this.changed.event;
  private readonly answered = new vscode.EventEmitter<void>();
  private readonly badHoles = vscode.window.createTextEditorDecorationType({
    color: new vscode.ThemeColor('editorError.foreground'),
    textDecoration: 'underline wavy',
  });

  private readonly server: Server;
  /** What each document shows, by its URI. */
  private readonly shown = new Map<string, Rendered>();
  /** Whether plans have the attributes that only the provider sets. */
  private all = false;

  constructor(extension: vscode.ExtensionContext, server: Server) {
    this.server = server;
    extension.subscriptions.push(
      this.badHoles,
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      server.changed.event(() => this.refresh()),
      vscode.window.onDidChangeVisibleTextEditors(() => this.refresh()),
      vscode.workspace.onDidChangeTextDocument(({ document }) => this.decorate(document.uri)),
      vscode.languages.registerCodeLensProvider({ scheme }, {
        onDidChangeCodeLenses: this.answered.event,
        provideCodeLenses: ({ uri }) => this.captions(uri).map((command) => new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), command)),
      }),
      vscode.languages.registerDocumentSymbolProvider({ scheme }, {
        provideDocumentSymbols: ({ uri }) => this.shown.get(uri.toString())?.outline?.map(symbolOf),
      }),
      vscode.languages.registerDocumentLinkProvider({ scheme }, {
        provideDocumentLinks: ({ uri }) => this.shown.get(uri.toString())?.links?.map(linkOf),
      }),
    );
  }

  private refresh(): void {
    for (const { document } of vscode.window.visibleTextEditors) {
      if (document.uri.scheme === scheme) this.changed.fire(document.uri);
    }
  }

  toggleAll(): void {
    this.all = !this.all;
    this.refresh();
  }

  async provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken): Promise<string> {
    const argument = { ...(JSON.parse(uri.query) as Argument), all: this.all };
    const answer = (await this.server.execute<Rendered | null>(uri.authority, argument, token)) ?? gone;
    const last = this.shown.get(uri.toString());
    // Half-typed code leaves the last text in place.
    const rendered = answer.paused && last && !last.paused ? { ...last, fault: `Not up to date: ${answer.fault ?? ''}` } : answer;
    this.shown.set(uri.toString(), rendered);
    this.answered.fire();
    this.decorate(uri);
    const document = vscode.workspace.textDocuments.find((open) => open.uri.toString() === uri.toString());
    if (document && rendered.language !== last?.language) void setLanguage(document, rendered.language);
    return rendered.text;
  }

  /** Returns what stands above the first line of a document. */
  private captions(uri: vscode.Uri): vscode.Command[] {
    if (uri.authority === 'plan') {
      return [{ title: `${this.all ? 'Hide' : 'Show'} what only the provider sets`, command: 'hclLs.togglePlan' }];
    }
    const { caption, fault } = this.shown.get(uri.toString()) ?? {};
    const commands: vscode.Command[] = [];
    if (fault) commands.push({ title: `$(error) ${plain(fault)}`, tooltip: fault, command: 'workbench.actions.view.problems' });
    if (caption) commands.push({ title: `In ${plain(caption)}`, command: '' });
    return commands;
  }

  private decorate(uri: vscode.Uri): void {
    if (uri.scheme !== scheme) return;
    for (const editor of vscode.window.visibleTextEditors) {
      const { document } = editor;
      if (document.uri.toString() !== uri.toString()) continue;
      const holes = this.shown.get(uri.toString())?.fault ? [...document.getText().matchAll(badHole)] : [];
      editor.setDecorations(this.badHoles, holes.map((hole) => new vscode.Range(document.positionAt(hole.index), document.positionAt(hole.index + hole[0].length))));
    }
  }

  async open(kind: Kind): Promise<void> {
    const argument = selectionOf(servedEditor());
    const rendered = await this.server.execute<Rendered | null>(kind, argument);
    if (!rendered) throw new Error('Put the cursor in an argument, in a policy document, or in a template that templatefile renders.');
    const document = await vscode.workspace.openTextDocument(vscode.Uri.from({
      scheme,
      authority: kind,
      path: `/${kind === 'preview' ? 'Preview of ' : ''}${rendered.title}`,
      query: JSON.stringify({ uri: argument.uri, anchor: rendered.anchor }),
    }));
    await vscode.window.showTextDocument(await setLanguage(document, rendered.language), {
      viewColumn: vscode.ViewColumn.Beside,
      preserveFocus: true,
      preview: false,
    });
  }
}

async function setLanguage(document: vscode.TextDocument, name: string): Promise<vscode.TextDocument> {
  const language = languageIds[name] ?? name;
  const known = (await vscode.languages.getLanguages()).includes(language);
  return vscode.languages.setTextDocumentLanguage(document, known ? language : 'plaintext');
}
