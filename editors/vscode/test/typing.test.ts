// What happens as the user types, key by key.
import { test } from 'node:test';
import type { Locator } from 'playwright-core';
import { copyShop, withEditor, write, type Editor, type Steps } from './editor.ts';

const list = (editor: Editor): Locator => editor.page.locator('.suggest-widget.visible .monaco-list-row');

/** Types the start of a name, waits for the list that opens by itself, and takes its first item. */
async function complete(editor: Editor, typed: string, label: string): Promise<void> {
  await editor.page.keyboard.type(typed);
  const focused = list(editor).and(editor.page.locator('.focused'));
  await focused.filter({ has: editor.page.locator('.highlight', { hasText: typed }) }).locator('.label-name').getByText(label, { exact: true }).waitFor();
  await editor.press('Enter');
}

const start = `variable "disk" {
  type = object({ kind = string, iops = optional(number) })
}

resource "aws_vpc" "main" {
  cidr_block = "10.0.0.0/16"
}

resource "aws_security_group" "web" {
  # arguments
}

resource "" "empty" {}

# blocks
`;

/** Puts the cursor in place of a comment. */
async function replace(editor: Editor, comment: string): Promise<void> {
  await editor.open('new.tf', comment);
  await editor.press('Shift+End', 'Delete');
}

/** Each step starts from the file as it is on disk. */
const steps: Steps = {
  async "the editor's word list does not take the Tab"(editor) {
    await replace(editor, '# blocks');
    await complete(editor, 'vari', 'variable');
    await editor.page.keyboard.type('cidr');
    // Even when it is asked for, the list has no word of the file.
    await editor.press('Control+Space');
    await editor.shows(editor.page.locator('.suggest-widget.visible'), 'No suggestions');
    await editor.press('Tab');
    await complete(editor, 'typ', 'type');
    await editor.shows(list(editor), 'bool');
    await editor.showsLines(/variable\s"cidr"\s\{\s*type\s=/);
  },

  async 'a string argument takes a reference, and the lists open by themselves'(editor) {
    await replace(editor, '# arguments');
    await complete(editor, 'vpc_', 'vpc_id');
    await editor.shows(list(editor), 'aws_vpc.main');
    await complete(editor, 'aws_vpc', 'aws_vpc.main');
    await editor.page.keyboard.type('.');
    await complete(editor, 'id', 'id');
    await editor.showsLines(/vpc_id\s=\saws_vpc\.main\.id/);
  },

  async 'signature help opens after a function, and a list after var'(editor) {
    await replace(editor, '# arguments');
    await editor.page.keyboard.insertText('name = ');
    await complete(editor, 'uppe', 'upper');
    await editor.shows(editor.page.locator('.parameter-hints-widget.visible'), /upper\(/);
    await complete(editor, 'va', 'var');
    await editor.shows(list(editor), 'environment');
  },

  async 'ingress completes as a block'(editor) {
    await replace(editor, '# arguments');
    await complete(editor, 'ingr', 'ingress');
    await complete(editor, 'from', 'from_port');
    await editor.showsLines(/ingress\s\{\s*from_port\s=/);
  },

  async 'a resource type brings its required arguments'(editor) {
    await replace(editor, '# blocks');
    await complete(editor, 'reso', 'resource');
    await editor.shows(list(editor), 'aws_');
    await complete(editor, 'aws_subnet', 'aws_subnet');
    await editor.page.keyboard.type('a');
    await editor.showsLines(/resource\s"aws_subnet"\s"a"\s\{\s*vpc_id\s=\s*\}/);
  },

  async 'so it does in a block that is empty'(editor) {
    await editor.open('new.tf', '" "empty"');
    await complete(editor, 'aws_subnet', 'aws_subnet');
    await editor.showsLines(/resource\s"aws_subnet"\s"empty"\s\{\s*vpc_id\s=\s*\}/);
  },

  async 'a backend type brings its required arguments'(editor) {
    await replace(editor, '# blocks');
    await complete(editor, 'terraf', 'terraform');
    await complete(editor, 'backe', 'backend');
    await editor.shows(list(editor), 'azurerm');
    await complete(editor, 's3', 's3');
    await editor.showsLines(/backend\s"s3"\s\{\s*bucket\s=\s""\s*key\s=\s""/);
  },

  async 'a type keeps its optional attributes'(editor) {
    await editor.open('new.tf', 'disk');
    await editor.command('Show or Focus Hover');
    await editor.shows(editor.hover, /optional\(number\)/);
  },
};

await test('typing flows', () => {
  const shop = copyShop();
  write(`${shop}/new.tf`, start);
  return withEditor(shop, {}, async (editor) => {
    await editor.page.setViewportSize({ width: 1100, height: 900 });
    await editor.shows(editor.status, 'shop');
    await editor.run(steps, async () => {
      await editor.press('Escape', 'Escape');
      await editor.command('File: Revert File');
      await editor.page.locator('.tab.active:not(.dirty)').waitFor();
    });
  });
});

await test('an untitled buffer is a module of its own', () =>
  withEditor(copyShop(), { settings: { 'files.defaultLanguage': 'terraform' } }, async (editor) => {
    await editor.errors(2);
    await editor.command('File: New Untitled Text File');
    await editor.page.locator('.monaco-editor.focused[data-uri^="untitled:"]').waitFor();
    await editor.page.keyboard.insertText('output "net" { value = cidrsubnet("10.0.0.0/16", 8, 7) }\noutput "name" { value = local.name }\n');
    await editor.errors(3);
    await editor.shows(editor.source, '10.0.7.0/24');
    await editor.shows(editor.status, 'Untitled-1');
    await complete(editor, 'vari', 'variable');
    await editor.command('View: Revert and Close Editor');
    await editor.errors(2);
  }));
