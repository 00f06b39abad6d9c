// What an edit destroys: the mark, the whole change, and the fix.
import { test } from 'node:test';
import { copyDeployed, withEditor, type Editor } from './editor.ts';

/** Waits for the text after a line, which is in no element but in a style. */
async function marks(editor: Editor, wanted: string): Promise<void> {
  const after = `[...document.querySelectorAll('.editor-group-container.active .view-line span')].map((part) => getComputedStyle(part, '::after').content)`;
  await editor.page.waitForFunction(`${after}.filter((text) => text.startsWith('"')).join() === ${JSON.stringify(wanted && `"${wanted}"`)}`);
}

await test('changes', () => withEditor(copyDeployed(), {}, async (editor) => {
  await editor.shows(editor.status, 'empty state');
  await editor.open('envs/prod.tfvars', 'mysql');
  await editor.press('Control+d');
  await editor.page.keyboard.insertText('postgres');
  await marks(editor, 'replaces 2 instances in prod');
  await editor.command('hcl-ls: Show What the Edit Changes');
  await editor.shows(editor.side, /aws_db_instance\.orders\swill\sbe\sreplaced/);
  await editor.command('File: Revert File');
  await marks(editor, '');
  await editor.shows(editor.side, /No\schanges/);

  await editor.open('main.tf', 'uploads" {');
  await editor.press('Control+d');
  await editor.page.keyboard.insertText('files');
  await marks(editor, 'destroys 2 instances in prod and staging');
  await editor.press('Control+.');
  await editor.shows(editor.page.locator('.action-widget'), 'Add 1 moved block');
  await editor.press('Enter');
  await editor.showsLines(/from\s=\saws_s3_bucket\.uploads\n\s+to\s+=\saws_s3_bucket\.files/);
  await marks(editor, '');
  await editor.shows(editor.side, /aws_s3_bucket\.files\swill\sbe\smoved/);
}));
