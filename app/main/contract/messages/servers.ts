export const serversMessages = {};
