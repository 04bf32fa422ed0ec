import { execFileSync, spawn } from 'node:child_process';
import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished, vi } from 'vitest';
import which from 'which';
import { hubEnvironment } from '../../server/runtime/hub/environment';
import { folderWith, ROOT } from '../support/files';

/** A conda environment with code-server, as .ci/run creates it. */
const PREFIX = process.env.CODE_SERVER_PREFIX ?? path.join(ROOT, '.tools', 'code-server');
const SETTINGS = {
  'workbench.startupEditor': 'none',
  'workbench.colorTheme': 'Default Dark Modern',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'json.schemaDownload.enable': false,
};

/** Real VS Code in a throwaway profile, with the packaged extension installed and `folder` open. */
export async function openVsCode(folder, { env = {}, settings = {} } = {}) {
  const home = folderWith({ 'data/User/settings.json': JSON.stringify({ ...SETTINGS, ...settings }) });
  // code-server needs its own Node.
  const node = path.join(PREFIX, 'bin/node');
  const common = [
    path.join(PREFIX, 'share/code-server/out/node/entry.js'),
    ...['--user-data-dir', path.join(home, 'data'), '--extensions-dir', path.join(home, 'extensions')],
    ...['--disable-telemetry', '--disable-update-check'],
  ];
  const options = {
    env: {
      ...process.env,
      HOME: home,
      HF_HUB_CACHE: hubEnvironment().cache,
      EXTENSIONS_GALLERY: '{}',
      ...env,
    },
  };
  execFileSync(node, [...common, '--install-extension', path.join(ROOT, 'flipword.vsix')], options);

  const flags = [
    '--auth',
    'none',
    '--bind-addr',
    '127.0.0.1:0',
    '--disable-proxy',
    '--disable-workspace-trust',
  ];
  const server = spawn(node, [...common, ...flags], {
    ...options,
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  onTestFinished(() => void process.kill(-server.pid, 'SIGKILL'));
  let log = '';
  server.stdout.on('data', (chunk) => (log += chunk));
  const url = await vi.waitUntil(() => /listening on (http\S+)/.exec(log)?.[1], 30_000);

  const browser = await chromium.launch({
    executablePath: process.env.CHROMIUM ?? which.sync('chromium'),
    args: [
      '--disable-background-networking',
      '--disable-component-update',
      '--disable-sync',
      '--disable-quic',
      '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
    ],
  });
  const page = await browser.newPage({ viewport: { width: 1280, height: 1120 } });
  page.setDefaultTimeout(45_000);
  onTestFinished(async ({ task }) => {
    mkdirSync(path.join(ROOT, 'test-results'), { recursive: true });
    await page.screenshot({
      path: path.join(ROOT, 'test-results', `${task.name.replace(/\W+/g, '-').slice(0, 40)}.png`),
    });
    await browser.close();
  });
  await page.goto(`${url}?folder=${encodeURIComponent(folder)}`);

  // The editor draws spaces as non-breaking ones.
  const line = (text) => page.locator('.view-line', { hasText: new RegExp(text.replaceAll(' ', '\\s')) });
  return {
    page,
    line,
    panel: page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),
    lenses: page.locator('.codelens-decoration'),
    openFile: (name) => page.getByRole('treeitem', { name }).click(),
    option: (name) => page.getByRole('option', { name }).first().click(),
    async runCommand(title) {
      await page.keyboard.press('F1');
      await page.keyboard.type(title);
      await page.getByRole('option', { name: title }).first().click();
    },
    shot: (name) => page.screenshot({ path: path.join(ROOT, 'test-results', `${name}.png`) }),
    async attackFromMenu(text) {
      await line(text).click({ button: 'right', position: { x: 30, y: 8 } });
      // An instant click is lost.
      await page.getByRole('menuitem', { name: 'Attack This Example' }).click({ delay: 200 });
    },
  };
}
