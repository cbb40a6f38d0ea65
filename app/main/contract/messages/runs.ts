export const runsMessages = {};
