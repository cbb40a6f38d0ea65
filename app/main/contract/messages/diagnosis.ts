export const diagnosisMessages = { 'fix-set-value': 'Set value' };
