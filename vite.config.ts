import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Rolldown } from 'vite';

// Everything but the native keychain addon is bundled, so the installed app and the npm package need no node_modules.
const external = ['electron', '@napi-rs/keyring'];
// The licences of what is bundled ask for their notices to travel with it.
const license = { fileName: 'third-party-licenses.md' };

function nodeBundle(outDir: string, input: Record<string, string>, output: Rolldown.OutputOptions): EnvironmentOptions {
  return {
    consumer: 'server',
    keepProcessEnv: true,
    // jsonc-parser's `main` is a UMD file whose requires no bundler can follow.
    resolve: { noExternal: true, external, mainFields: ['module', 'main'] },
    build: {
      outDir: `${import.meta.dirname}/${outDir}`,
      emptyOutDir: outDir.startsWith('out/'),
      target: 'node20',
      license,
      rolldownOptions: { input, external, output },
    },
  };
}

const source = (path: string): string => `${import.meta.dirname}/${path}`;
const commonJs = { format: 'cjs', entryFileNames: '[name].cjs', chunkFileNames: '[name]-[hash].cjs' } as const;

const bundledServer = (name: string): EnvironmentOptions =>
  nodeBundle(`mcp-servers/${name}`, { index: source(`mcp-servers/${name}/index.ts`) }, { minify: true });

export default defineConfig({
  root: 'app/renderer',
  base: './',
  logLevel: 'warn',
  plugins: [react()],
  builder: {},
  environments: {
    client: { build: { outDir: source('out/renderer'), emptyOutDir: true, chunkSizeWarningLimit: 1000, license } },
    main: nodeBundle(
      'out/main',
      { cli: source('app/main/cli/index.ts'), desktop: source('app/main/desktop/index.ts') },
      commonJs,
    ),
    preload: nodeBundle('out/preload', { index: source('app/preload/index.ts') }, commonJs),
    time: bundledServer('time-server'),
    echo: bundledServer('echo-server'),
  },
});
