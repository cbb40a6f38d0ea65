export const addMessages = {};
