export const addCommands = {};
