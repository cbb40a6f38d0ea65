export const desktopMessages = {};
