; from 14 to 12, 22
target datalayout = "e-m:e-p:32:32-p10:8:8-i64:64-f128:64:64-n32:64-S128-ni:5"
target triple = "wasm32-unknown-emscripten"
