//! What a name or a remark in a program means, in the languages that hobbyists most often write.

macro_rules! meanings {
    ($($case:ident = $stems:literal $words:literal,)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum Meaning { $($case,)* }

        /// Stems count within a word. The others are whole words, and mean little in a sentence.
        const LEXICON: &[(Meaning, &str, &str)] = &[$((Meaning::$case, $stems, $words),)*];
    };
}

meanings! {
    Left = "left izq esquerd gauche links sinistr kiri stanga lewy sangtrai retrai 左 лев"
        "l lm ml lw lf lb le ls fl bl ll lft esq sol sx trai lmf lmb lir irl enl pwml dirl ldir len \
         fml bml mfl mbl lfm lbm lfs lss sola",
    Right = "right derech direit droit recht destr kanan dreapta prawy sangphai rephai 右 прав"
        "r rm mr rw rf rb re rs fr br rr rgt der sag sağ dx phai rmf rmb rir irr enr pwmr dirr rdir ren \
         fmr bmr mfr mbr rfm rbm rfs rss saga sağa",
    Middle = "middle centr center front frente tengah mitte milieu depan"
        "c m f mid orta meio medio lfs rfs",
    Outer = "outer most extrem" "far ext ll rr",
    Forward = "forw fwd ahead straight adelante avanz avant ileri maju frente vorw inainte advanc dithang 前進 前进 впер"
        "f fw for lf rf lmf rmf front tien",
    Backward = "back bwd revers atras retro arrier mundur inapoi dilui rückw rueckw 後退 后退 倒車 назад"
        "bw rev bck lb rb lmb rmb geri lui tras",
    Turn = "turn steer mov rotat spin veer gira vira belok dön" "go",
    Stop = "stop halt parar arret berhenti 停 стоп" "dur",
    Auto = "auto follow roam wander explor" "",
    Motor = "motor moteur wheel roda rueda 馬達 电机" "m mot lm rm ml mr",
    Input = "" "in ain bin ina inb input ia ib",
    Speed = "pwm enable speed veloc vitesse" "en ena enb e le re enl enr len ren spd",
    Direction = "direction phase" "dir dira dirb dirl dirr ldir rdir ph aph bph",
    Standby = "stby standby sleep" "slp stb",
    Ornament = "buzz beep speaker piezo lamp neopixel relay laser lcd oled horn pump brake"
        "led leds light rgb red green blue fan bz",
    Servo = "servo" "",
    Head = "" "head neck pan scan",
    Arm = "grip claw" "arm lift",
    Trigger = "trig" "",
    Echo = "echo" "eco",
    Emitter = "emit" "",
    Shutdown = "xshut shutdown" "sht shut",
    Encoder = "encod tacho odom" "enc enca encb hall",
    Button = "button btn boton botao buton tombol taster switch" "sw key start",
    Bumper = "bump whisker collision" "touch limit",
    Remote = "recv receiver remote" "",
    Near = "obstac avoid proxim wall maze engel" "",
    Range = "sharp distance range" "dist gp",
    Line = "track reflect tcrt qtr black white linea linha ligne çizgi cizgi garis linefollow" "line",
    Battery = "batt vbat voltage" "bat vin",
    Knob = "potenti potenci knob" "pot",
    Climate = "temperat flame smoke sound photo" "ldr temp gas mic",
    Maze = "maze labirin laberin micromouse flood" "",
    Wumpus = "wumpus" "",
    Calibration = "calibr kalibr" "",
}

const MOST_WORDS_IN_A_LABEL: usize = 3;

/// A text in lower-case words: `motorL1` is motor, l and 1.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Words {
    words: Vec<String>,
    meanings: u64,
}

impl Words {
    pub fn of_name(name: &str) -> Self {
        Self::new(split(name), true)
    }

    pub fn of_remark(remark: &str) -> Self {
        let words = split(remark);
        let is_a_label = words.len() <= MOST_WORDS_IN_A_LABEL;
        Self::new(words, is_a_label)
    }

    /// If it is short enough to be a name, as in `pinMode(10, OUTPUT); // ENA`.
    pub fn of_label(remark: &str) -> Option<Self> {
        Some(Self::of_name(remark)).filter(|label| label.words.len() <= MOST_WORDS_IN_A_LABEL)
    }

    /// 1 for left, and -1 for right.
    pub fn of_side(side: i8) -> Self {
        Self::of_name(["right", "", "left"][(side.signum() + 1) as usize])
    }

    /// All that a program says, in which only words of some length count.
    pub fn of_program(text: &str) -> Self {
        let mut words = split(text);
        words.retain(|word| word.len() > 3);
        words.sort_unstable();
        words.dedup();
        Self::new(words, true)
    }

    fn new(words: Vec<String>, counts_short_words: bool) -> Self {
        let means = |(_, stems, whole): &&(Meaning, &str, &str)| {
            let mut telling = words.iter().filter(|word| !is_misleading(word));
            telling.any(|word| {
                stems.split_whitespace().any(|stem| word.contains(stem))
                    || counts_short_words && whole.split_whitespace().any(|known| word == known)
            })
        };
        let meanings = LEXICON.iter().filter(means);
        Self {
            meanings: meanings.fold(0, |all, (meaning, ..)| all | 1 << *meaning as u64),
            words,
        }
    }

    pub fn has(&self, meaning: Meaning) -> bool {
        self.meanings >> meaning as u64 & 1 == 1
    }

    pub fn has_any(&self, meanings: &[Meaning]) -> bool {
        meanings.iter().any(|&meaning| self.has(meaning))
    }

    pub fn is_telling(&self) -> bool {
        self.meanings != 0
    }

    pub fn mentions(&self, stem: &str) -> bool {
        self.words.iter().any(|word| word.contains(stem))
    }

    /// 1 for left, -1 for right, and 0 for both or neither.
    pub fn side(&self) -> i8 {
        i8::from(self.has(Meaning::Left)) - i8::from(self.has(Meaning::Right))
    }

    /// 1 for forward, -1 for backward, and 0 for both or neither.
    pub fn way(&self) -> i8 {
        i8::from(self.has(Meaning::Forward)) - i8::from(self.has(Meaning::Backward))
    }

    pub fn steers(&self) -> bool {
        self.side() != 0 || self.way() != 0
    }

    /// Which of a driver's channels it names, from 0: `ENA`, `AIN2`, `motor1B` and `IN2` all give 0.
    pub fn channel(&self) -> Option<usize> {
        let mark = |word: &str| {
            let among = |marks: [&str; 4]| marks.iter().position(|mark| *mark == word);
            among(["a", "b", "c", "d"]).or(among(["1", "2", "3", "4"]))
        };
        let after = |heads: &[&str]| {
            let mut pairs = self.words.windows(2);
            pairs.find_map(|pair| mark(&pair[1]).filter(|_| heads.contains(&&*pair[0])))
        };
        let is_numbered = self.words.iter().any(|word| word.parse::<u8>().is_ok());
        let joined = self.words.iter().find_map(|word| {
            let heads = ["en", "pwm", "dir", "enc"]
                .into_iter()
                .chain(is_numbered.then_some("in"));
            let letter = heads.filter_map(|head| word.strip_prefix(head)).next();
            mark(
                letter
                    .or(word.strip_suffix("in"))
                    .or(word.strip_suffix("ph"))?,
            )
        });
        after(&["motor", "m", "mot"])
            .or(joined)
            .or(after(&[
                "en",
                "enable",
                "pwm",
                "speed",
                "dir",
                "direction",
                "e",
            ]))
            .or(self.words.first().and_then(|first| mark(first)))
            .or(after(&["in", "input", "pin"]).map(|input| input / 2))
    }
}

fn is_misleading(word: &str) -> bool {
    [
        "bright",
        "copyright",
        "callback",
        "feedback",
        "almost",
        "return",
        "remov",
    ]
    .iter()
    .any(|stem| word.contains(stem))
}

fn split(text: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in text.split(|c: char| !c.is_alphanumeric()) {
        let letters = Vec::from_iter(run.chars());
        let mut word = String::new();
        for (at, &letter) in letters.iter().enumerate() {
            let before = letters[at.saturating_sub(1)];
            let leads_a_word = letters.get(at + 1).is_some_and(|next| next.is_lowercase());
            let is_a_break = before.is_numeric() != letter.is_numeric()
                || letter.is_uppercase() && (before.is_lowercase() || leads_a_word);
            if is_a_break && !word.is_empty() {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        words.extend(Some(word).filter(|word| !word.is_empty()));
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_tells_its_side_however_it_is_written() {
        for left in [
            "LM_FWD",
            "MotorL1",
            "leftturn",
            "IRLeftPin",
            "SensorSol",
            "pinL",
        ] {
            assert_eq!(Words::of_name(left).side(), 1, "{left}");
        }
        for neither in ["IR", "dirPin", "brightness", "leftOrRight", "led"] {
            assert_eq!(Words::of_name(neither).side(), 0, "{neither}");
        }
        assert_eq!(Words::of_remark("r").side(), -1);
        assert_eq!(Words::of_remark("we're using le L298N for this").side(), 0);
    }

    #[test]
    fn a_drivers_pins_fall_into_its_channels() {
        for (channel, names) in [
            (
                0,
                "ENA IN1 in2 PWMA_PIN AIN2 motor1B m1pwm2 enableA A_IB INA2",
            ),
            (1, "enB IN3 in4 PIN_BIN1 motorB1 m2pin1 dir2"),
        ] {
            for name in names.split(' ') {
                assert_eq!(Words::of_name(name).channel(), Some(channel), "{name}");
            }
        }
    }
}
