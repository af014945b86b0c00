# Read by robothand-up.service and robothand-ledger.service.
# /usr/share/doc/robothand/configs/reference.yaml has every key, with its default.
version: 1
data_dir: /var/lib/robothand
