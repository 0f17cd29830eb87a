# accelerate launch --config_file examples/multi_gpu.yaml -m hf_l2i train RECIPE --output DIR
compute_environment: LOCAL_MACHINE
distributed_type: MULTI_GPU
num_machines: 1
num_processes: 2  # One for each GPU.
gpu_ids: all
mixed_precision: bf16
use_cpu: false
