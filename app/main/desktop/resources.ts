import { join } from 'node:path';
import { installation } from '../core/system/process-host';

export const resourcePath = (...parts: string[]): string => join(installation.packageDir, 'resources', ...parts);

export const appIcon = resourcePath('icons', '256x256.png');
