import { execSync } from 'node:child_process';

/** Tests run the built command and the bundled servers. PREBUILT=1 skips the build while they are unchanged. */
export function setup() {
  if (!process.env.PREBUILT)
    execSync('npm run -s build', { stdio: 'inherit', env: { ...process.env, NODE_ENV: 'production' } });
}
