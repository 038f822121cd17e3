/** What `help` says beyond the list of commands. */

const expressions = `Expressions have C's operators, and:
  x  x+16            The address of a symbol
  x:f32  x:f32:4x16  What is there, as a type and perhaps a shape
  *$a0  *$a0:i32:8   What is at an address: a doubleword, unless a type is given
  $a0:f32            The same bits as another type
  a[3]  a[2, 0..8]   Elements or lanes, from the first up to but not including the end
  %x  xs             A named value or an alias of the source
Types are i8 to i64, u8 to u64, f16, bf16, f32, f64, and those of tile headers.
Registers:
  $a0 $sp ...  $t#1 $u#4  $pc $bpc  $blocks  $cstate $tp ...
  Tiles       $T#1 $U#1 $M#1 $N#1  $acc
  In a body   $vt#1 ...  $p  $lc0 $lb0 ...  $ri0 $ro0 ...  $ta $to $ts ...  $group $lane
In arithmetic, a vector or a counter has the value of the selected lane.
Formats are x (hex), d (signed), u (unsigned), t (binary), c (character), f (float) and
a (address). The command x also has s (string) and i (instruction), and the sizes b, h, w and g.`;

const locations = `A location is one of:
  main  main+8   A symbol, of a function or of a body
  40             A line of the file that was last listed or stopped in
  kernel.s:40    A line of any file
  *0x10040       An address`;

export const helpTopics: ReadonlyMap<string, string> = new Map(
  Object.entries({ expressions, locations }),
);
