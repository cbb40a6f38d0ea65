export const clientsMessages = {};
