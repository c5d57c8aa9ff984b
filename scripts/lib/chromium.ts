import { once } from 'node:events';
import { createServer, type AddressInfo } from 'node:net';
import type { LaunchOptions } from 'playwright-core';
import { chromiumPath } from './tools';

/** Linux keeps WebGPU behind this flag, in Chromium and in VS Code alike. */
export const WEBGPU_FLAG = '--enable-unsafe-webgpu';

export function chromiumOptions(...args: string[]): LaunchOptions {
  return {
    executablePath: chromiumPath(),
    args: [WEBGPU_FLAG, '--disable-quic', '--disable-background-networking', ...args],
  };
}

export async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}
