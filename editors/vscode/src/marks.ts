// Spells out, at the end of an edited line, what it destroys. The server sends that as a diagnostic.
import * as vscode from 'vscode';

export function showMarks(extension: vscode.ExtensionContext): void {
  const style = vscode.window.createTextEditorDecorationType({
    after: { color: new vscode.ThemeColor('editorWarning.foreground'), fontStyle: 'italic', margin: '0 0 0 2em' },
  });
  const decorate = (): void => {
    for (const editor of vscode.window.visibleTextEditors) {
      const marks = vscode.languages.getDiagnostics(editor.document.uri).filter(({ source, code }) => source === 'hcl-ls' && code === 'destroys');
      editor.setDecorations(style, marks.map(({ range, message }) => {
        const { end } = editor.document.lineAt(Math.min(range.start.line, editor.document.lineCount - 1)).range;
        return { range: new vscode.Range(end, end), renderOptions: { after: { contentText: message } } };
      }));
    }
  };
  extension.subscriptions.push(style, vscode.languages.onDidChangeDiagnostics(decorate), vscode.window.onDidChangeVisibleTextEditors(decorate));
}
