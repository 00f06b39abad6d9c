// The status bar, the picker, saved choices, and the hints that follow them.
import assert from 'node:assert/strict';
import * as fs from 'node:fs';
import * as path from 'node:path';
import { test } from 'node:test';
import { copySample, temporary, withEditor, write, type Extension, type Steps } from './editor.ts';

const file = 'app/main.tf';

const steps: Steps = {
  async 'hints follow the environment that the status bar names'(editor) {
    await editor.shows(editor.status, 'envs/dev · no variable file');
    await editor.shows(editor.source, /"shop-dev"/);
    await editor.select('Environment', 'envs/prod', 'envs/prod · no variable file');
    await editor.shows(editor.source, /"shop-prod"/);
  },

  async 'no hint is for null or for mixed values, a count is set apart, and locals have no lenses'(editor) {
    await editor.shows(editor.source, /\?\s1\s:\s0\s*→\s1\sinstance/);
    assert.equal((await editor.source.innerText()).match(/→/g)?.length, 2);
    const lenses = editor.page.locator('.codelens-decoration a');
    await lenses.nth(1).waitFor();
    assert.equal(await lenses.count(), 2);
  },

  async 'the picker lists the environments, and marks the current one'(editor) {
    await editor.status.click();
    const rows = editor.page.locator('.quick-input-list .monaco-list-row');
    await editor.shows(rows, 'Reset');
    assert.deepEqual(await rows.locator('.label-name').filter({ hasText: 'envs/' }).allInnerTexts(), ['envs/dev', 'envs/prod', 'envs/prod#us']);
    assert.deepEqual(await rows.filter({ has: editor.page.locator('.codicon-check') }).locator('.label-name').allInnerTexts(), ['envs/prod']);
    await editor.press('Escape');
  },

  async 'diagnostics cover an environment that is not shown, and name it'(editor) {
    await editor.open(file, 'resource');
    await editor.page.keyboard.insertText('output "size" { value = { prod = 1, us = 1 }[var.stage] }\n');
    await editor.errors(1);
    await editor.press('F8');
    await editor.shows(editor.page.locator('.marker-widget'), 'envs/dev');
    await editor.press('Escape');
    await editor.command('File: Revert File');
    await editor.errors(0);
  },

  async "dev does not get prod's file after a reload, and a rename loses no choice"(editor) {
    await editor.select('Variable Files', 'us.tfvars', 'envs/prod · us.tfvars');
    await editor.select('Environment', 'envs/dev', 'envs/dev · no variable file');
    fs.renameSync(`${editor.folder}/${file}`, `${editor.folder}/app/app.tf`);
    await editor.reload();
    await editor.open('app/app.tf', 'locals');
    await editor.shows(editor.status, 'envs/dev · no variable file');
    await editor.shows(editor.source, /"shop-dev"/);
    await editor.errors(0);
    await editor.select('Root Module', 'envs/prod', 'envs/prod · us.tfvars');
  },

  async 'the picker browses for any file, and resets'(editor) {
    const mine = write(`${temporary()}/mine.txt`, 'stage = "mine"\n');
    await editor.status.click();
    await editor.pick('Browse…');
    await editor.shows(editor.page.locator('.quick-input-list .label-name'), 'us.tfvars');
    await editor.page.locator('.quick-input-box input').fill(`${path.dirname(mine)}/`);
    await editor.pick('mine.txt');
    await editor.shows(editor.status, 'envs/prod · us.tfvars, mine.txt');
    await editor.shows(editor.source, /"shop-mine"/);
    await editor.select('Environment', 'Reset', 'envs/dev · no variable file');
  },
};

await test('one context', () => withEditor(copySample('stages'), { file }, (editor) => editor.run(steps)));

/** Stands for the extension of 0.1.0: it only leaves its choices in the workspace's state. */
function version1(pins: unknown): Extension {
  const code = `exports.activate = async (extension) => {
    await extension.workspaceState.update('pins', ${JSON.stringify(pins)});
    const item = require('vscode').window.createStatusBarItem('context');
    item.text = 'saved';
    item.show();
  };`;
  return { manifest: { publisher: 'hcl-ls', name: 'hcl-ls', main: 'main.js', activationEvents: ['onStartupFinished'] }, files: { 'main.js': code } };
}

await test('the choices that 0.1.0 saved still hold', async () => {
  const folder = copySample('stages');
  const [dev, prod] = [`${folder}/envs/dev`, `${folder}/envs/prod`];
  const uri = `file://${folder}/app/renamed.tf`;
  const predecessor = version1([
    [`varFiles ${prod}`, { uri, varFiles: [`${prod}/us.tfvars`] }],
    [`stateFile ${prod}`, { uri, stateFile: write(`${prod}/prod.tfstate`, '{"version": 4}') }],
    [`varFiles ${dev}`, { uri, varFiles: null }],
    [`stateFile ${dev}`, { uri, stateFile: '' }],
    ['instance', { uri, instance: 'module.app' }],
    ['root', { uri, root: prod }],
  ]);
  write(`${dev}/terraform.tfstate`, '{"version": 4}');
  await withEditor(folder, { file, predecessor }, async (editor, upgrade) => {
    await editor.shows(editor.status, 'saved');
    upgrade();
    await editor.reload();
    await editor.shows(editor.status, 'envs/prod · module.app · us.tfvars · prod.tfstate');
    await editor.select('Environment', 'envs/dev', 'envs/dev · module.app · no variable file · empty state');
    await editor.reload();
    await editor.shows(editor.status, 'envs/dev · module.app · no variable file · empty state');
    await editor.select('Environment', 'envs/prod', 'envs/prod · module.app · us.tfvars · prod.tfstate');
  });
});
