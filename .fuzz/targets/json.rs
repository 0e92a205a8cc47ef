//! Most changes to bytes leave no JSON at all, so the requests are changed value by value.

#![no_main]

use fastrand::Rng;
use libfuzzer_sys::{fuzz_mutator, fuzz_target, fuzzer_mutate};
use serde_json::{Value, json};

fuzz_target!(|bytes: &[u8]| outflank::fuzzing::json(bytes));

fuzz_mutator!(|data: &mut [u8], size: usize, max_size: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    let lines = data[..size].split(|&byte| byte == b'\n');
    let mut requests =
        lines.filter_map(|line| serde_json::from_slice::<Value>(line).ok()).collect();
    change(&mut requests, &mut rng);
    let text: String = items(&requests).iter().map(|request| format!("{request}\n")).collect();
    if text.len() > max_size || rng.u8(..10) == 0 {
        return fuzzer_mutate(data, size, max_size);
    }
    data[..text.len()].copy_from_slice(text.as_bytes());
    text.len()
});

fn items(list: &Value) -> &[Value] {
    list.as_array().map_or(&[], Vec::as_slice)
}

/// The JSON pointers of `value`, which is at `pointer`, and of all that it holds.
fn pointers(value: &Value, pointer: String) -> Vec<String> {
    let fields = value.as_object().into_iter().flatten().map(|(key, it)| (key.clone(), it));
    let items = items(value).iter().enumerate().map(|(index, it)| (index.to_string(), it));
    let inner = fields.chain(items).flat_map(|(key, it)| pointers(it, format!("{pointer}/{key}")));
    inner.chain([pointer.clone()]).collect()
}

fn change(requests: &mut Value, rng: &mut Rng) {
    let all = pointers(requests, String::new());
    let pointer = rng.choice(&all).unwrap();
    let last_key = |pointer: &str| pointer.rsplit('/').next().map(String::from);
    let alike: Vec<_> = all.iter().filter(|it| last_key(it) == last_key(pointer)).collect();
    let other = requests.pointer(rng.choice(alike).unwrap()).cloned().unwrap_or_default();
    let Some(value) = requests.pointer_mut(pointer) else { return };
    match (value, rng.u8(..6)) {
        (value, 0) => *value = other,
        (value, 1) => {
            *value = rng.choice([json!(null), json!(true), json!([]), json!("")]).unwrap()
        }
        (Value::Bool(flag), _) => *flag = !*flag,
        (value @ Value::Number(_), _) => *value = number(rng),
        (Value::String(text), _) => *text = changed_text(text),
        (Value::Array(items), choice) if !items.is_empty() => {
            let item = items.remove(rng.usize(..items.len()));
            // The item is left out, moved, or repeated.
            for _ in 0..choice % 3 {
                items.insert(rng.usize(..=items.len()), item.clone());
            }
        }
        (Value::Object(fields), _) => {
            fields.extend(other.as_object().and_then(|other| rng.choice(other.clone())));
        }
        (value, _) => *value = other,
    }
}

fn number(rng: &mut Rng) -> Value {
    let power = rng.u32(..64);
    let numbers = [
        json!(rng.i8(-2..=66)),
        json!(u64::MAX >> power),
        json!(i64::MIN >> power),
        json!(10f64.powi(rng.i32(-10..=308))),
    ];
    rng.choice(numbers).unwrap()
}

fn changed_text(text: &str) -> String {
    let mut bytes = [text.as_bytes(), &[0; 32]].concat();
    let room = bytes.len();
    let len = fuzzer_mutate(&mut bytes, text.len(), room);
    String::from_utf8_lossy(&bytes[..len]).into()
}
