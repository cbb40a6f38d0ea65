export const secrets = {
  'keychain-no-service':
    '钥匙串不可用：没有正在运行且已解锁的 Secret Service（如 GNOME Keyring 或 KWallet）。请启动一个，或把值放入环境变量并写作 ${NAME}。',
  'keychain-unavailable': '无法使用系统钥匙串（{{detail}}）。请解锁它，或把值放入环境变量并写作 ${NAME}。',
  'secret-not-stored': '钥匙串未能保存 {{name}}（{{detail}}）。',
  'secret-name-invalid': '密钥名称只能包含字母、数字、“.”、“-”和“_”。',
  'secret-name-reserved': '以“oauth.”开头的名称保留给 Doforu 的登录信息。',
  'secret-empty': '值为空，没有保存。',
  'secret-unknown': '没有名为“{{name}}”的密钥。',
};
