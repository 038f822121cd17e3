/** The numbers of DWARF 5, section 7, that line tables need. */

export const standardOpcodes = {
  extended: 0,
  copy: 1,
  advancePc: 2,
  advanceLine: 3,
  setFile: 4,
  setColumn: 5,
  negateStatement: 6,
  setBasicBlock: 7,
  constAddPc: 8,
  fixedAdvancePc: 9,
  setPrologueEnd: 10,
  setEpilogueBegin: 11,
  setIsa: 12,
} as const;

export const extendedOpcodes = {
  endSequence: 1,
  setAddress: 2,
  setDiscriminator: 4,
} as const;

/** What a field of a directory or file entry holds. */
export const contentTypes = { path: 1, directoryIndex: 2 } as const;

export const forms = {
  data2: 0x05,
  data4: 0x06,
  data8: 0x07,
  string: 0x08,
  block: 0x09,
  data1: 0x0b,
  strp: 0x0e,
  udata: 0x0f,
  sectionOffset: 0x17,
  data16: 0x1e,
  lineStrp: 0x1f,
} as const;

export const addressSize = 8;

/** The discriminator of a row that names a macro call is this plus its depth. Compilers count theirs from 1. */
export const firstCallDiscriminator = 0x4c58_0000;
