import react from '@vitejs/plugin-react';
import { defineConfig, type EnvironmentOptions, type Plugin, type Rolldown } from 'vite';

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

/** With this as its first line, V8 compiles the whole entry off the page's thread and caches all of it. */
const compileEagerly: Plugin = {
  name: 'compile-eagerly',
  applyToEnvironment: ({ name }) => name === 'client',
  generateBundle: {
    order: 'post',
    handler(_options, bundle) {
      for (const file of Object.values(bundle))
        if (file.type === 'chunk' && file.isEntry) file.code = `//# allFunctionsCalledOnLoad\n${file.code}`;
    },
  },
};

export default defineConfig({
  root: 'app/renderer',
  base: './',
  logLevel: 'warn',
  plugins: [react(), compileEagerly],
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
