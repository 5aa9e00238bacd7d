import { expect, test } from 'vitest';
import { decodeMot, encodeMot } from '../../src/io/index.js';

const bytes = (text) => new TextEncoder().encode(text);
const row = { frame: 0, id: 7, box: { x: 0, y: 9.5, width: 20, height: 30 }, confidence: 1 };

test('the file counts frames and pixels from 1', () => {
  expect(new TextDecoder().decode(encodeMot([row]))).toBe('1,7,1,10.5,20,30,1,-1,-1,-1\n');
  expect(decodeMot(encodeMot([row]))).toEqual([row]);
  expect(decodeMot(encodeMot([]))).toEqual([]);
});

test.each([
  '1,7,1,10.5,20,30\n1,7,1,10.5,20,30',
  'frame,id,left,top,width,height\r\n1, 7, 1, 10.5, 20, 30\r\n1, 7, 1, 10.5, 20, 30\r\n\r\n',
  '1;7;1;10,5;20;30;1\n1;7;1;10,5;20;30;1\n',
])('reads %j', (text) => expect(decodeMot(bytes(text))).toEqual([row, row]));

test('names what is wrong', () => {
  expect(() => decodeMot(bytes('1,2.5,3,4,5\n'))).toThrow('frame, id, left');
  expect(() => decodeMot(bytes('0,7,1,1.5,20,30\n'))).toThrow('counted from 1');
  expect(() => encodeMot([{ ...row, frame: -1 }])).toThrow('rows[0].frame');
});
