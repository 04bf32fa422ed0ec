import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { onTestFinished, vi } from 'vitest';
import which from 'which';
import { hubEnvironment } from '../../server/runtime/hub/environment';
import { folderWith, ROOT } from '../support/files';

/** A conda environment with code-server, as .ci/run creates it. */
const PREFIX = process.env.CODE_SERVER_PREFIX ?? path.join(ROOT, '.tools', 'code-server');
const VSIX = path.join(ROOT, `flipword-${process.platform}-${process.arch}.vsix`);
/** Installing takes seconds, so a run's tests share it. The run's cache is new each time. */
const EXTENSIONS = path.join(process.env.FLIPWORD_CACHE, 'extensions');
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
export async function openVsCode(folder, { env = {}, settings = {}, isTrusted = true } = {}) {
  const home = folderWith({ 'data/User/settings.json': JSON.stringify({ ...SETTINGS, ...settings }) });
  // code-server needs its own Node.
  const node = path.join(PREFIX, 'bin/node');
  const common = [
    path.join(PREFIX, 'share/code-server/out/node/entry.js'),
    ...['--user-data-dir', path.join(home, 'data'), '--extensions-dir', EXTENSIONS],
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
  if (!existsSync(EXTENSIONS)) execFileSync(node, [...common, '--install-extension', VSIX], options);

  const flags = [
    '--auth',
    'none',
    '--bind-addr',
    '127.0.0.1:0',
    '--disable-proxy',
    ...(isTrusted ? ['--disable-workspace-trust'] : []),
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
  /** Where the mouse is over the middle of `word`, in the first line with `text`. */
  const pointAt = (text, word) =>
    vi.waitUntil(
      () =>
        line(text)
          .first()
          .evaluate((element, word) => {
            const walker = document.createTreeWalker(element, NodeFilter.SHOW_TEXT);
            let offset = element.textContent.indexOf(word) + Math.floor(word.length / 2);
            for (walker.nextNode(); offset >= walker.currentNode.length; walker.nextNode())
              offset -= walker.currentNode.length;
            const range = document.createRange();
            range.setStart(walker.currentNode, offset);
            const { x, y, height } = range.getBoundingClientRect();
            // The line may just have been redrawn.
            return element.isConnected && [x + 1, y + height / 2];
          }, word),
      45_000,
    );
  return {
    page,
    line,
    /** Or the report, if that is open instead. */
    panel: page
      .frameLocator('iframe.webview.ready[src*="extensionId=flipword"]')
      .frameLocator('#active-frame'),
    status: page.locator('.statusbar-item').getByLabel(/^Flipword, /),
    clickOn: async (text, word) => page.mouse.click(...(await pointAt(text, word))),
    hoverOver: async (text, word) => page.mouse.move(...(await pointAt(text, word)), { steps: 3 }),
    configure(workspaceSettings) {
      mkdirSync(path.join(folder, '.vscode'), { recursive: true });
      writeFileSync(path.join(folder, '.vscode/settings.json'), JSON.stringify(workspaceSettings));
    },
    lenses: page.locator('.codelens-decoration'),
    /** A click is lost if the lenses are redrawn during it, so this clicks until `effect` appears. */
    clickLens: (text, effect) =>
      vi.waitFor(async () => {
        if (await effect.isVisible()) return;
        await page.locator('.codelens-decoration').getByText(text).click({ timeout: 5000 });
        await effect.waitFor({ timeout: 5000 });
      }, 45_000),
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
      // A click in the menu's first moments is lost.
      await page.getByRole('menuitem', { name: 'Attack This Example' }).hover();
      await page.keyboard.press('Enter');
    },
  };
}
