export const diagnosisMessages = {};
