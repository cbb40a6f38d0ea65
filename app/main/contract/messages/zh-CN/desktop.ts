export const desktop = {
  'app-quitting': 'Doforu 正在退出。',
  'command-name-taken': '{{path}} 已存在且不属于 Doforu，请移走后重试。',
};
