/** The first choice of Chromium's answer, such as `PROXY host:8080; DIRECT`, as a URL. SOCKS is passed over. */
export function proxyUrl(answer: string): string | undefined {
  const [, kind, address] = /(?:^|;)\s*(DIRECT|PROXY|HTTPS)\s*([^\s;]*)/.exec(answer) ?? [];
  return address ? `${kind === 'HTTPS' ? 'https' : 'http'}://${address}` : undefined;
}
