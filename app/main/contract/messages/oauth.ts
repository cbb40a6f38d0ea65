export const oauthMessages = {};
