import { expect, test } from 'vitest';
import { zhCNMessages } from '.';
import { messages } from '..';
import { gatewayMessages } from '../gateway';
import { runsMessages } from '../runs';

const parameters = (text: string) => [...new Set(text.match(/\{\{\w+\}\}/g))].sort();

test('every sentence that the window can show has Chinese with the same parameters', () => {
  // From this code on, the gateway speaks to AI clients.
  const gateway = Object.keys(gatewayMessages);
  const neverShown = new Set([...Object.keys(runsMessages), ...gateway.slice(gateway.indexOf('tool-unavailable'))]);
  const outline = (table: object) =>
    Object.fromEntries(
      Object.entries(table).flatMap(([code, text]) => (neverShown.has(code) ? [] : [[code, parameters(text)]])),
    );
  expect(outline(zhCNMessages)).toEqual(outline(messages));
});
