const whole = new Intl.NumberFormat('en', { maximumFractionDigits: 0 });

export const formatCount = (count: number) => whole.format(count);

export const countOf = (count: number, noun: string) =>
  `${formatCount(count)} ${noun}${count === 1 ? '' : 's'}`;
