// This stands in for @aws-sdk/client-sfn only so that the sample runs with nothing to install. Use the SDK in your own code.
import { createHash, createHmac } from 'node:crypto';

const hash = (text) => createHash('sha256').update(text).digest('hex');

export async function callStepFunctions(action, parameters) {
  const { env } = process;
  const url = new URL(env.AWS_ENDPOINT_URL_SFN ?? env.AWS_ENDPOINT_URL ?? `https://states.${env.AWS_REGION}.amazonaws.com`);
  const body = JSON.stringify(parameters);
  const date = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  const headers = {
    'content-type': 'application/x-amz-json-1.0',
    host: url.host,
    'x-amz-date': date,
    'x-amz-security-token': env.AWS_SESSION_TOKEN,
    'x-amz-target': `AWSStepFunctions.${action}`,
  };
  const names = Object.keys(headers).join(';');
  const request = ['POST', url.pathname, '', ...Object.entries(headers).map((header) => header.join(':')), '', names, hash(body)].join('\n');
  const scope = [date.slice(0, 8), env.AWS_REGION, 'states', 'aws4_request'];
  const signed = [...scope, ['AWS4-HMAC-SHA256', date, scope.join('/'), hash(request)].join('\n')];
  const signature = signed.reduce((key, part) => createHmac('sha256', key).update(part).digest(), `AWS4${env.AWS_SECRET_ACCESS_KEY}`);
  headers.authorization = `AWS4-HMAC-SHA256 Credential=${env.AWS_ACCESS_KEY_ID}/${scope.join('/')}, SignedHeaders=${names}, Signature=${signature.toString('hex')}`;
  const response = await fetch(url, { method: 'POST', headers, body });
  if (!response.ok) throw new Error(`${action}: ${await response.text()}`);
}
