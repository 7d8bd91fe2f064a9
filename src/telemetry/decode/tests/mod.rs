//! Ways to decode a text, and one pair of samples in every dialect.

mod damage;
mod dialects;
mod meanings;

use super::*;

#[derive(Debug, Default, PartialEq)]
struct Decoded {
    samples: Vec<String>,
    log: Vec<String>,
    rejected: u64,
}

fn decode_with(mut decoder: Decoder, reads: &[&[u8]]) -> Decoded {
    let mut decoded = Decoded::default();
    let mut keep = |reading: Reading| match reading {
        Reading::Sample { sample, .. } => {
            assert!(sample.numbers().all(|(_, value)| value.is_finite()));
            decoded.samples.push(sample.to_string());
        }
        Reading::Text(text) => decoded.log.push(text.to_owned()),
        Reading::Loss => {}
    };
    for bytes in reads {
        decoder.push(bytes, &mut keep);
    }
    decoder.finish(&mut keep);
    assert_eq!(decoder.counts().samples, decoded.samples.len() as u64);
    decoded.rejected = decoder.counts().rejected;
    decoded
}

fn decode(bytes: impl AsRef<[u8]>) -> Decoded {
    decode_with(Decoder::new(Profile::default()), &[bytes.as_ref()])
}

fn profiled(profile: &str, text: &str) -> Vec<String> {
    let decoder = Decoder::new(Profile::parse(profile).unwrap());
    decode_with(decoder, &[text.as_bytes()]).samples
}

const CLEAN: [&str; 2] = ["t:100 x:1.5 y:-2 batt:7.4", "t:120 x:3 y:4 batt:7.3"];
const DIALECTS: [&str; 41] = [
    "t:100 x:1.5 y:-2 batt:7.4\nt:120 x:3 y:4 batt:7.3\n",
    "\u{feff}T=100,X=1.5,Y=-2,Batt=7.4\r\n\r\nt=120;x=3;y=4;batt=7.3;\r",
    "t : 100\tx: 1.5 ,  y = -2 batt:7.4  \n  t:1.2e2 x:+3. y:4.00 batt:7.3",
    "t:100ms x:1.5 mm y:-0.2cm batt:7.4 V\nt:120 state:turning x:3 y:4 batt:7300mV\n",
    "t:100; x:1,5; y:-2; batt:7,4\n>t:120,x:3,y:4,batt:7.3\n",
    "14:02:11.482 -> t:100 x:1.5 y:-2 batt:7.4\n14:02:11.502 -> \n14:02:11.502 -> t:120 x:3 y:4 batt:7.3\n",
    "\x1b[0;32mt:100 x:1.5 y:-2 batt:7.4\x1b[0m\n[14:02:11] t:120 x:3 y:4 batt:7.3\n",
    "{\"t\":100,\"x\":1.5,\"y\":-2,\"batt\":7.4}\n { \"T\": 120, \"x\": \"3\", \"y\": 4, \"mode\": \"a}\\\"\", \"batt\": 7.3 },\n",
    "{'t': 100, 'x': 1.5, 'y': -2, 'batt': 7.4}\n{t:120,x:3,y:4,batt:7.3}\n",
    "t,x,y,batt\n100,1.5,-2,7.4\n120,3,4,7.3\n",
    "Run 3, Tuesday\n\nT, X, Y, Batt,\n100, 1.5, -2, 7.4,\n,,,\nhello, world\n120, 3, 4, 7.3,\n",
    "sep=;\nt;x;y;batt\n100;1,5;-2;7,4\nt;x;y;batt\n120;3;4;7,3\n",
    "\"t\",\"x\",\"y\",\"batt\"\n\"100\",\"1,5\",\"−2\",\"7,4\"\n\"120\",\"3\",\"4\",\"7,3\"\n",
    "t\tx\ty\tbatt\n100\t1.5\t-2\t7.4\n120\t3\t4\t7.3\n",
    "# t   x    y  batt\n100 1.5   -2  7.4\n120   3    4  7.3\n",
    "t (s),x [cm],y (mm),batt (V)\n0.1,0.15,-2,7.4\n0.12,0.3,4,7.3\n",
    "14:02:11.482 -> t,x,y,batt\n14:02:11.482 -> 100,1.5,-2,7.4\n14:02:11.502 -> 120,3,4,7.3\n",
    ",t,x,y,batt,percept\n0,100,1.5,-2,7.4,\n1,120,3,4,7.3\n",
    "t (seconds),x (meters),y [Millimetres],batt (volts)\n0.1,0.0015,-2,7.4\n0.12,0.003,4,7.3\n",
    "t(s):,x(cm):,y:,batt:\n0.1,0.15,-2,7.4\n0.12,0.3,4,7.3\n",
    "t(s):0.1,x [cm] = 0.15,y(mm):-2,batt (V): 7.4\nt(ms):120 x:3 mm y:4 batt:7.3\n",
    "t\t100\tx\t1.5\ty\t-2\tbatt\t7.4\nt 120 x 3 y 4 batt 7.3\n",
    "t,100,x,1.5,y,-2,batt,7.4\n('t', 120, 'x', 3, 'y', 4, 'batt', 7.3)\n",
    "('t', 'x', 'y (mm)', 'batt')\n(100, 1.5, -2, 7.4)\n(120, 3, 4, 7.3)\n",
    "[\"t\", \"x\", \"y\", \"batt\"]\n[100, 1.5, -2, 7.4]\n<120,3,4,7.3>\n",
    "t:\tx:\ty:\tbatt:\r\n100\t1.5\t-2\t7.4\r\n120\t3\t4\t7.3\r\n",
    "t :\tx :\ty\tbatt:\n100,1.5,-2,7.4\n120,3,4,7.3\n",
    "t: x: y: batt:\n100\t1.5\t-2\t7.4\n120\t3\t4\t7.3\n",
    "\x1b[0;32mI (100) odom: x:1.5 y:-2 batt:7.4\x1b[0m\r\nW (120) odom: x:3 y:4 batt:7.3\r\n",
    "I (9000) main: t:100 x:1.5 y:-2 batt:7.4\nI (12:00:01.250) main: t:120 x:3 y:4 batt:7.3\n",
    "[   100][I][main.cpp:12] loop(): x:1.5 y:-2 batt:7.4\n[INFO] [0.120] [odom]: x:3 y:4 batt:7.3\n",
    "[00:00:01.000,000] <inf> app: t:100 x:1.5 y:-2 batt:7.4\n<wrn> app: t:120 x:3 y:4 batt:7.3\n",
    "rst:0x1 (POWERON_RESET),boot:0x13\nconfigsip: 0, SPIWP:0xee\nmode:DIO, clock div:2\nload:0x3fff0030,len:1184\nho 0 tail 12 room 4\nt:100 x:1.5 y:-2 batt:7.4\nt:120 x:3 y:4 batt:7.3\n",
    "I (33) boot: chip revision: 3\nI (210) gpio: InputEn: 0| OutputEn: 1\nt:100 x:1.5 y:-2 batt:7.4\n7\nt:120 x:3 y:4 batt:7.3\n",
    "mode,t,x,y,batt\nidle,100,1.5,-2,7.4\n\"go, go\",120,3,4,7.3\n",
    "/*t,x,y,batt*//*100,1.5,-2,7.4*//*120,3,4,7.3*/",
    "/*t:100 x:1.5 y:-2 batt:7.4*/\r\n/* t:120 x:3 y:4 batt:7.3 */\r\n",
    "t x y batt\n$  100  1.5 -2 7.4;$  120  3.0  4 7.3;",
    "t x y batt\n$100 1.5 -2 7.4;\r\n$120 3 4 7.3;\r\n",
    "\"t\",\"x\",\"y\",\"batt\"\n\"1\",100,1.5,-2,7.4\n\"2\",120,3,4,7.3\n",
    "I (100) physics: x:1.5 y:-2 batt:7.4\nI (105) phy_init: version: 4670\nI (120) wifi_bot: x:3 y:4 batt:7.3\n",
];
