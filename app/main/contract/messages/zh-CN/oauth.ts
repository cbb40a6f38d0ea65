export const oauth = {
  'sign-in': '登录',
  'sign-in-needed': '此服务器需要登录，可在 Doforu 窗口中或用 `doforu login` 完成。',
  'sign-in-expired': '登录已过期，请在 Doforu 窗口中或用 `doforu login` 重新登录。',
  'sign-in-more-scope': '需要你尚未授予的权限：{{scope}}。请在 Doforu 窗口中或用 `doforu login` 重新登录。',
  'sign-in-failed': '登录失败：{{detail}}',
  'sign-in-denied': '登录在浏览器中被拒绝（{{reason}}）。',
  'sign-in-abandoned': '登录没有完成，请重新开始。',
  'sign-in-no-registration':
    '该服务不支持自动注册应用。请在其网站创建 OAuth 应用，回调地址填 {{redirect}}，再把应用 ID 填入 oauth.clientId。',
  'sign-in-not-remote': '只有远程服务器才能登录，而“{{name}}”是本机程序。',
  'sign-in-has-header': '“{{name}}”自带 Authorization 请求头。如要通过浏览器登录，请先删除它。',
};
