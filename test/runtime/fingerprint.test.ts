import { execFileSync } from 'node:child_process';
import { appendFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { fingerprintOf } from '../../server/runtime/checkpoint/fingerprint';
import { folderWith } from '../support/files';

test("a hub model's files are the same once restored from an archive, and a folder's are not trusted to be", () => {
  const blob = `blobs/${'a'.repeat(64)}`;
  const cwd = folderWith({ [blob]: 'weights', own: 'weights' });
  symlinkSync(blob, path.join(cwd, 'linked'));
  const fingerprints = () => ['linked', 'own'].map((name) => fingerprintOf([path.join(cwd, name)]));
  const [linked, own] = fingerprints();
  execFileSync('sh', ['-c', 'tar cf a.tar blobs own && rm -r blobs own && tar xf a.tar'], { cwd });
  expect(fingerprints()[0]).toBe(linked);
  expect(fingerprints()[1]).not.toBe(own);
  appendFileSync(path.join(cwd, 'linked'), 'edited');
  expect(fingerprints()[0]).not.toBe(linked);
});
