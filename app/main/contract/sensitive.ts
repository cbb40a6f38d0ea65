/** Whether the name of a variable, header, flag or query parameter suggests that its value is a secret. */
export function isSecretName(name: string): boolean {
  return /key|token|secret|passw|pwd|credential|auth|cookie/i.test(name);
}
