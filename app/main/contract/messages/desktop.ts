export const desktopMessages = {
  'app-quitting': 'Doforu is quitting.',
  'command-name-taken': '{{path}} already exists and is not Doforu’s. Move it away, then try again.',
};
