"$PYTHON" lab.py
LD_LIBRARY_PATH=${LD_LIBRARY_PATH//*minicu\/cuda\/lib64/} "$PYTHON" lab.py consumer-first
