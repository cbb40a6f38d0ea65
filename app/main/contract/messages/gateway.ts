export const gatewayMessages = {};
