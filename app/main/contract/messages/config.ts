export const configMessages = {};
