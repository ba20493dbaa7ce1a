const orders = {
  'A-1042': { mug: 4, teapot: 1 },
  'A-2077': { teapot: 40 },
  'A-3001': { kettle: 1 },
};

exports.handler = async ({ orderId = 'A-1042' }) => {
  if (!orders[orderId]) throw Object.assign(new Error(`there is no order ${orderId}`), { name: 'NoSuchOrder' });
  console.log('loaded', orderId);
  return { orderId, items: orders[orderId] };
};
