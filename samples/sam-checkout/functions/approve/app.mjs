import { callStepFunctions } from '/opt/nodejs/stepfunctions.mjs';

// What this returns is not the Task's result. That is what it sends with the token.
export const handler = async ({ total, token }) => {
  console.log(`${total} against a limit of ${process.env.LIMIT}`);
  if (total > Number(process.env.LIMIT)) {
    await callStepFunctions('SendTaskFailure', { taskToken: token, error: 'OverLimit', cause: `${total} is more than ${process.env.LIMIT}` });
  } else {
    await callStepFunctions('SendTaskSuccess', { taskToken: token, output: JSON.stringify({ approved: true }) });
  }
};
