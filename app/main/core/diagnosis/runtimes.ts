import { message, type Fix } from '../../contract/problems';
import { programName } from '../system/paths';

export interface Runtime {
  name: string;
  url: string;
  commands: string[];
}

export const NODE: Runtime = {
  name: 'Node.js',
  url: 'https://nodejs.org/en/download',
  commands: ['node', 'npx', 'npm'],
};
export const PYTHON: Runtime = {
  name: 'Python',
  url: 'https://www.python.org/downloads/',
  commands: ['python', 'python3', 'py'],
};

const RUNTIMES: Runtime[] = [
  NODE,
  PYTHON,
  { name: 'uv', url: 'https://docs.astral.sh/uv/getting-started/installation/', commands: ['uv', 'uvx'] },
  { name: 'Docker', url: 'https://docs.docker.com/get-started/get-docker/', commands: ['docker'] },
  { name: 'Bun', url: 'https://bun.sh/', commands: ['bun', 'bunx'] },
  { name: 'Deno', url: 'https://deno.com/', commands: ['deno'] },
];

export const runtimeOf = (command: string): Runtime | undefined =>
  RUNTIMES.find(({ commands }) => commands.includes(programName(command)));

export const install = ({ name, url }: Runtime): Fix => ({
  ...message('fix-install', { runtime: name }),
  action: 'open-url',
  url,
});
